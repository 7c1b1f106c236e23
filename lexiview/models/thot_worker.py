"""The process that runs sil-thot: `thot_worker.py CORPUS TABLE ITERATIONS STAGE...`.

Blobs are the source language and keywords the target. It prints a line after every iteration,
which also ends it if nobody is listening any more.
"""

import sys
from itertools import pairwise

import numpy as np
from thot import alignment


def train(corpus_file: str, table_file: str, iterations: str, *stages: str) -> None:
    corpus = np.load(corpus_file)
    blobs, words = (corpus[name].astype(str).tolist() for name in ("blobs", "words"))
    model = alignment.Ibm1AlignmentModel()
    runs = zip(pairwise(corpus["blob_starts"]), pairwise(corpus["word_starts"]), strict=True)
    for blob_run, word_run in runs:
        source, target = blobs[slice(*blob_run)], words[slice(*word_run)]
        if source and target:
            model.add_sentence_pair(source, target)

    for stage in stages:
        if stage != "Ibm1":
            model = getattr(alignment, f"{stage}AlignmentModel")(model)
        model.start_training()
        for _ in range(int(iterations)):
            model.train()
            print(flush=True)
        model.end_training()

    # sil-thot's own entries, such as the NULL source word, have names that are not numbers.
    cells = [
        (int(model.get_trg_word(word)), int(model.get_src_word(blob)), value)
        for blob in range(model.src_vocab_size)
        if model.get_src_word(blob).isdigit()
        for word, value in model.get_translations(blob)
    ]
    table = np.array(cells, dtype=[("words", int), ("blobs", int), ("values", float)])
    np.savez(table_file, words=table["words"], blobs=table["blobs"], values=table["values"])


if __name__ == "__main__":
    train(*sys.argv[1:])
