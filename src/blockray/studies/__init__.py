"""Questions that take many explosions: check, audit, plan and trials."""
