"""Public corpora, from the form in which their authors distribute them to ours."""
