"""Manifests, the registry, and one evaluator per kind of artifact."""
