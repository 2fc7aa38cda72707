"""The design loop: improves a design against an independent evaluator."""
