//! The prompts, as Markdown templates that users can override.
