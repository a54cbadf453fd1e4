//! Turns foreign text into HTML that shows all of it and does nothing else.

/// The templates' escape function, so that no field can bypass it.
///
/// Besides escaping markup, it spells out characters that hide or reorder text. With those, a diff could read
/// differently from what SAP would compile.
pub fn escape(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        if is_hidden(character) {
            visible.push_str(&format!("[U+{:04X}]", u32::from(character)));
        } else {
            visible.push(character);
        }
    }
    handlebars::html_escape(&visible)
}

/// As [`escape`], and a line may break after each `joint`, so that a long name is not cut inside a word.
pub fn breakable(text: &str, joint: &str) -> String {
    Vec::from_iter(text.split_inclusive(joint).map(escape)).join("<wbr>")
}

/// Control characters, line separators and Unicode's default-ignorable code points, which include the bidi controls.
fn is_hidden(character: char) -> bool {
    match character {
        // U+FE0F only asks for an emoji in colour, and is common in a model's prose.
        '\n' | '\t' | '\u{FE0F}' => false,
        '\u{AD}'
        | '\u{34F}'
        | '\u{61C}'
        | '\u{115F}'..='\u{1160}'
        | '\u{17B4}'..='\u{17B5}'
        | '\u{180B}'..='\u{180F}'
        | '\u{200B}'..='\u{200F}'
        | '\u{2028}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}'
        | '\u{3164}'
        | '\u{FE00}'..='\u{FE0E}'
        | '\u{FEFF}'
        | '\u{FFA0}'
        | '\u{FFF0}'..='\u{FFFB}'
        | '\u{1BCA0}'..='\u{1BCA3}'
        | '\u{1D173}'..='\u{1D17A}'
        | '\u{E0000}'..='\u{E0FFF}' => true,
        _ => character.is_control(),
    }
}
