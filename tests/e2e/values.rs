//! Promise 10 on generated programs: a name is read from a table somewhere in a chain of calls, travels in some form,
//! and is part of a dump in some way. Then everything that leaves the host is searched for it.

use anyhow::Result;
use fastrand::Rng;
use serde_json::json;

use crate::engines::{test_class, use_model};
use crate::scene::*;
use crate::support::model::{Answer, Fix, Model};

/// The first is in the dumps. The second is only in the table, where a trial finds it.
const CANARIES: [&str; 2] = ["Vanterpool", "Quisenberry"];

/// The type of the parameter that carries the name, how it is made of `name`, and how the name is taken out again.
const CARRIERS: [(&str, &str, &str); 6] = [
    ("string", "name", "carried"),
    ("string", "|Dear { to_upper( name ) }, welcome|", "carried"),
    ("zcl_people=>ty_person", "VALUE #( id = 7 name = name )", "carried-name"),
    ("zcl_people=>ty_people", "VALUE #( ( id = 7 name = name ) )", "carried[ 1 ]-name"),
    ("xstring", "zcl_people=>bytes( name )", "carried"),
    ("string", "|{ zcl_people=>bytes( name ) }|", "carried"),
];

/// Statements that dump, and in which `text` holds the name.
const ENDINGS: [&str; 4] = [
    "result = strlen( text ) / result.",
    "result = text.",
    "RAISE EXCEPTION TYPE zcx_person EXPORTING person = text.",
    "sy-msgv1 = text.\n    ASSERT text IS INITIAL.",
];

const TABLE: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_TABL" serializer_version="v1.0.0">
<asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0"><asx:values>
<DD02V><TABNAME>ZPERSON</TABNAME><DDLANGUAGE>E</DDLANGUAGE><TABCLASS>TRANSP</TABCLASS><DDTEXT>People</DDTEXT></DD02V>
<DD03P_TABLE>
<DD03P><FIELDNAME>ID</FIELDNAME><KEYFLAG>X</KEYFLAG><INTTYPE>C</INTTYPE><INTLEN>000002</INTLEN><DATATYPE>CHAR</DATATYPE><LENG>000001</LENG></DD03P>
<DD03P><FIELDNAME>TITLE</FIELDNAME><INTTYPE>C</INTTYPE><INTLEN>000040</INTLEN><DATATYPE>CHAR</DATATYPE><LENG>000020</LENG></DD03P>
</DD03P_TABLE></asx:values></asx:abap></abapGit>"#;

const EXCEPTION: &str = "CLASS zcx_person DEFINITION PUBLIC INHERITING FROM cx_no_check.
  PUBLIC SECTION.
    DATA person TYPE string READ-ONLY.
    METHODS constructor IMPORTING person TYPE string.
ENDCLASS.
CLASS zcx_person IMPLEMENTATION.
  METHOD constructor.
    super->constructor( ).
    me->person = person.
  ENDMETHOD.
ENDCLASS.";

const PEOPLE: &str = "CLASS zcl_people DEFINITION PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_person, id TYPE i, name TYPE string, END OF ty_person.
    TYPES ty_people TYPE STANDARD TABLE OF ty_person WITH EMPTY KEY.
    CLASS-METHODS bytes IMPORTING text TYPE string RETURNING VALUE(result) TYPE xstring.
ENDCLASS.
CLASS zcl_people IMPLEMENTATION.
  METHOD bytes.
    DATA byte TYPE x LENGTH 1.
    DO strlen( text ) TIMES.
      DATA(letter) = substring( val = text off = sy-index - 1 len = 1 ).
      byte = 65 + find( val = `ABCDEFGHIJKLMNOPQRSTUVWXYZ______abcdefghijklmnopqrstuvwxyz` sub = letter ).
      CONCATENATE result byte INTO result IN BYTE MODE.
    ENDDO.
  ENDMETHOD.
ENDCLASS.";

struct Chain {
    trigger: String,
    /// The class that dumps, and the statements that do.
    last: (String, &'static str),
    files: Vec<(String, String)>,
}

#[tokio::test]
async fn a_name_in_any_place_of_a_call_graph_never_leaves_the_host() -> Result<()> {
    let mut rng = Rng::with_seed(10);
    let mut carriers = CARRIERS;
    rng.shuffle(&mut carriers);
    let chains: Vec<Chain> = carriers.iter().enumerate().map(|(at, carrier)| chain(at, *carrier, &mut rng)).collect();
    let rows = CANARIES
        .iter()
        .zip(1..)
        .map(|(name, id)| format!("row-id = '{id}'. row-title = '{name}'. INSERT zperson FROM row.\n"));
    let seed = classrun("zcl_seed", &format!("DATA row TYPE zperson.\n{}COMMIT WORK.", rows.collect::<String>()));
    let mut files = vec![
        ("zperson.tabl.xml", TABLE),
        ("zcx_person.clas.abap", EXCEPTION),
        ("zcl_people.clas.abap", PEOPLE),
        ("zcl_seed.clas.abap", &seed),
    ];
    files.extend(chains.iter().flat_map(|chain| &chain.files).map(|(name, text)| (name.as_str(), text.as_str())));
    let (mut rig, model) = (lab_of(&files).await?, Model::start());
    let phone = Phone::for_rig(&mut rig);
    let by_rules = rig.environment.clone();
    use_model(&mut rig, &model);
    assert!(!rig.dumps("ZCL_SEED").await?);
    let service = rig.service(&[]).await?;

    let mut sent = Vec::new();
    for (number, Chain { trigger, last: (class, ending), .. }) in chains.iter().enumerate() {
        let test = test_class(&format!("cl_abap_unit_assert=>assert_equals( act = {class}=>who( '2' ) exp = `` )."));
        let mut script = Vec::from_iter((2..=5).map(|frame| Answer::Call("read_variables", json!({ "frame": frame }))));
        script.extend((number == 0).then(|| Answer::Try(Fix::new(class, ending, "result = 1.", Some(&test)))));
        // The case then ends with the watcher's own account of the dump, which quotes its values.
        script.push(Answer::Say("No idea.".into()));
        model.play_for("", script);
        assert!(rig.dumps(trigger).await?, "{trigger} does not dump");
        let case = rig.settled(number).await?;
        assert!(holds_canary(&rig.run(&["dump", "latest", "--json"]).await?.stdout), "{trigger} tests nothing");
        sent.push(rig.json(&["show", text(&case, "id")]).await?.to_string());

        let with_model = std::mem::replace(&mut rig.environment, by_rules.clone());
        sent.push(rig.json(&["analyze", "latest"]).await?.to_string());
        rig.environment = with_model;
    }
    let enough = async || Ok(Some(phone.pushes().await).filter(|pushes| pushes.len() >= chains.len()));
    for push in rehearsals::rig::wait_for("a push for each case", enough).await? {
        sent.extend([push.to_string(), http().get(text(&push, "click")).send().await?.text().await?]);
    }
    assert!(sent[0].contains("Actual ["), "no trial read the table: {}", sent[0]);
    sent.extend(model.requests().into_iter().map(|request| request.text).chain([service.log()?]));
    for text in sent {
        assert!(!holds_canary(&text), "{text}");
    }
    Ok(())
}

fn holds_canary(text: &str) -> bool {
    let text = text.to_lowercase();
    let middles = CANARIES.iter().map(|name| &name[2..8]);
    middles.flat_map(|middle| [middle.to_owned(), hex::encode(middle)]).any(|form| text.contains(&form))
}

/// One to three classes that call each other. One of them reads the name, and hands it on to the last, which dumps.
fn chain(number: usize, (typing, packed, unpacked): (&str, &str, &str), rng: &mut Rng) -> Chain {
    let ending = ENDINGS[number % ENDINGS.len()];
    let depth = rng.usize(1..=3);
    let reader = rng.usize(..depth);
    let class = |level: usize| format!("zcl_chain_{number}_{level}");
    let source = |level: usize| {
        let mut body = format!("DATA carried TYPE {typing}.\n    carried = given.");
        if level == reader {
            body += &format!("\n    DATA(name) = who( '1' ).\n    carried = {packed}.");
        }
        body += &match level + 1 == depth {
            true => format!("\n    DATA text TYPE string.\n    text = {unpacked}.\n    {ending}"),
            false => format!("\n    result = {}=>run( carried ).", class(level + 1)),
        };
        let name = class(level);
        format!(
            "CLASS {name} DEFINITION PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS run IMPORTING given TYPE {typing} OPTIONAL RETURNING VALUE(result) TYPE i.
    CLASS-METHODS who IMPORTING id TYPE zperson-id RETURNING VALUE(result) TYPE string.
ENDCLASS.
CLASS {name} IMPLEMENTATION.
  METHOD run.
    {body}
  ENDMETHOD.
  METHOD who.
    SELECT SINGLE title FROM zperson WHERE id = @id INTO @DATA(title).
    result = title.
  ENDMETHOD.
ENDCLASS."
        )
    };
    let trigger = format!("zcl_start_{number}");
    let start = (format!("{trigger}.clas.abap"), classrun(&trigger, &format!("out->write( {}=>run( ) ).", class(0))));
    let files = (0..depth).map(|level| (format!("{}.clas.abap", class(level)), source(level))).chain([start]);
    Chain { files: files.collect(), trigger: trigger.to_uppercase(), last: (class(depth - 1), ending) }
}
