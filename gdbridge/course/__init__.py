"""The bundled exercises, with what is particular to them: their truth and their customary names."""
