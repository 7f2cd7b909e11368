"""Reading and writing the files of lgi: atomic writes, format versions and YAML."""
