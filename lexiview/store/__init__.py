"""The project file: its tables, migrations, lock and caches. All SQL is here."""
