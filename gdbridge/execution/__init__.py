"""Running programs: sessions and their processes, the oct2py host, the value codec and the sandbox."""
