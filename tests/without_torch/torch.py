"""On the path, this hides torch from a process, as if it had the default install."""

raise ModuleNotFoundError("No module named 'torch'", name="torch")
