//! Properties of the readers and the writer.
