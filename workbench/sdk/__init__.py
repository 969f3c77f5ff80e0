"""What a model is written with. docs/writing-a-model.md walks through it."""
