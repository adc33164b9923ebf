"""From hand-ins to marks: the plugins, the cases, the cache, and what students may see."""
