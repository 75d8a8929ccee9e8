"""The one place that draws text and backgrounds, for every model that the project trains."""
