"""The formats of word processors: DOCX, Word 97-2003, RTF and OpenDocument text."""
