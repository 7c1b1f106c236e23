from lexiview.caching import Cache


def test_the_cache_drops_what_was_used_longest_ago():
    cache = Cache(30)
    for key in "abc":
        cache.put(key, key, 10)
    cache.get("a")
    cache.put("d", "d", 10)
    assert [key for key in "abcd" if key in cache] == ["a", "c", "d"]
