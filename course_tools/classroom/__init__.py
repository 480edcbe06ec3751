"""The class folder: its paths, its settings, its gradebook and its format."""
