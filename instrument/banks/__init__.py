"""Banks of items: manifests, pins, verification, authoring and damage."""
