"""The local workbench: a thin face on the library, over evidence folders that stay the source of truth."""
