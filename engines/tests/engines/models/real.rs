//! The first request on the largest classes that strangers wrote. `--nocapture` prints the sizes.

use std::path::Path;

use abap::dump::{Dump, Frame, SourceLine};
use abap::semantics::{Place, Program};
use abap::{Include, Object};
use engines::{Api, Engine, Suspect};

use super::bench::Bench;
use super::case;
use super::evidence::inflate;
use crate::model::{Answer, Model};
use crate::shared::shared;

const LARGEST: [(&str, &str); 4] = [
    ("abap2xlsx/src", "zcl_excel_writer_2007"),
    ("abap2xlsx/src", "zcl_excel_reader_2007"),
    ("abap2xlsx/src", "zcl_excel_worksheet"),
    ("ajson/src/core", "zcl_ajson"),
];

#[tokio::test]
async fn the_first_request_on_a_large_real_class_stays_under_40_kb() {
    let Some(real) = shared("real") else { return };
    for (folder, name) in LARGEST {
        let (program, object) = (read(&real.join(folder), name), case::class(name));
        let mut procedures = program.procedures_in(&object);
        procedures.retain(|procedure| procedure.include() != Include::TestClasses);
        procedures.sort_by_key(|procedure| std::cmp::Reverse(procedure.lines().count()));
        // The longest methods, each stopped at its last call, as if they had called each other.
        let last_call = |body: Vec<_>| body.into_iter().rfind(|place: &Place| !place.calls().is_empty());
        let stack: Vec<Place> = procedures.iter().filter_map(|procedure| last_call(procedure.body())).take(8).collect();
        let mut bench = Bench::new();
        bench.briefing.suspects = vec![Suspect { object: object.clone(), changed_since_dump: false }];
        bench.state().objects =
            program.objects().map(|own| (own.clone(), program.sources(own).unwrap().clone())).collect();
        bench.state().earlier = None;
        bench.change_dump(|dump| {
            *dump = dump_at(&object, &stack);
            inflate(dump, 60_000);
        });
        let model = Model::playing([Answer::verdict("unsure", "Who knows.")]);
        case::builtin(case::model_settings(&model, Api::Anthropic)).analyze(&bench).await.unwrap();
        let request = &model.requests()[0];
        println!("{name}: {} bytes", request.text.len());
        assert!(request.text.len() < 40_000, "{name}: {} bytes", request.text.len());

        let prompt = request.body["messages"][0]["content"][0]["text"].as_str().unwrap();
        let source = prompt.split_once("\n# Source\n").unwrap().1;
        let declaration = stack[0].procedure().unwrap().method().unwrap().place();
        for place in [stack[0], declaration, stack[1]] {
            assert!(source.contains(line_of(place)), "{} is not in {source}", line_of(place));
        }
    }
}

/// The class, and the interfaces beside it.
fn read(folder: &Path, class: &str) -> Program {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name.ends_with(".intf.abap") || (name.starts_with(&format!("{class}.")) && name.ends_with(".abap")) {
            files.push((name, std::fs::read_to_string(entry.path()).unwrap()));
        }
    }
    let mut program = Program::default();
    program.add_files(files.iter().map(|(name, text)| (name.as_str(), text.as_str())), false);
    program
}

fn dump_at(class: &Object, stack: &[Place]) -> Dump {
    let frame = |(depth, place): (usize, &Place)| {
        let procedure = place.procedure().unwrap();
        let (part, line) = match place.include() {
            Include::Main => ("CM001", place.line() - procedure.lines().start() + 1),
            _ => ("CCIMP", place.line()),
        };
        Frame {
            number: (stack.len() - depth) as u32,
            include: Some(format!("{:=<30}{part}", class.name.as_str())),
            line: Some(line),
            class: procedure.class().map(|class| class.name().into()),
            procedure: Some(procedure.name().into()),
            ..Frame::default()
        }
    };
    let frames: Vec<Frame> = stack.iter().enumerate().map(frame).collect();
    let Frame { include, line, procedure, .. } = frames[0].clone();
    let source = vec![SourceLine { number: line.unwrap(), text: line_of(stack[0]).into(), stop: true }];
    Dump { include, line, procedure, source, stack_depth: Some(frames.len() as u32), stack: frames, ..case::dump() }
}

fn line_of(place: Place<'_>) -> &str {
    place.tree().source().lines().nth(place.line() as usize - 1).unwrap()
}
