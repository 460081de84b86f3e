"""Item languages: text to data, and the interpreters. Nothing here does I/O."""
