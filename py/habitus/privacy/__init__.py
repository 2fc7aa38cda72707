"""Detectors of private content, and the policies that apply them."""
