"""Mutation testing: mutmut makes the mutants, and each is swapped into a fork that runs its tests."""
