"""Masks of all that overlays drew: a scan says where and when, and a second pass says which pixels."""
