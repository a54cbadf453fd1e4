//! Both engines against a scripted model and a workbench in memory.

mod agent;
mod bench;
mod both;
mod case;
mod command;
mod drafts;
mod evidence;
mod failures;
mod providers;
mod real;
mod settings;
mod strictness;
