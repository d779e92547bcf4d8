"""The formats of presentations: PPTX, PowerPoint 97-2003 and OpenDocument."""
