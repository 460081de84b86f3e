"""What every layer shares: findings, limits, strict JSON, digests, grammars and files."""
