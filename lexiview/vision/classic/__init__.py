"""The papers' regions and features: cuts, grids and corners; shape, colour and texture."""
