"""What the window and the exports share: final labels, filters, colours and plot data."""
