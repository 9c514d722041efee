"""Each module here has a function run(bench), and is one case of run.py."""
