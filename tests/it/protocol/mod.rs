//! The engine's protocols, through the real executable.

mod client;
mod cloudict;
mod framing;
mod gomocup;
mod manual;
mod records;
mod searching;
mod yixin;
