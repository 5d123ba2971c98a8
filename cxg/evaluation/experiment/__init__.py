"""`cxg experiment`: from a TOML file, through cached tasks, to tables, figures and a report."""
