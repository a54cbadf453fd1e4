//! The ABAP that the watcher adds to a copy, and how a test run reports it back.

/// Holds what the added statements share.
pub(super) const STATE: &str = "CLASS lcl_dump_watcher DEFINITION FINAL. PUBLIC SECTION. \
    CLASS-DATA: reached TYPE c LENGTH 1, doubled TYPE string, raised TYPE string. ENDCLASS.\n\
    CLASS lcl_dump_watcher IMPLEMENTATION. ENDCLASS.";
pub(super) const STATE_CLASS: &str = "lcl_dump_watcher";

/// Stands before the statement that dumped. It calls nothing, since a call would change `sy-subrc`.
pub(super) const MARK: &str = "lcl_dump_watcher=>reached = 'X'. ";

/// Runs after each test. The alert is tolerable, and ends nothing.
pub(super) const REPORT_MARK: &str = " IF lcl_dump_watcher=>reached IS NOT INITIAL. CLEAR lcl_dump_watcher=>reached. \
    cl_abap_unit_assert=>fail( msg = 'dump-watcher mark' level = 0 quit = 0 ). ENDIF. ";

const FENCE: &str = "dump-watcher fence ";

/// The failed assertion ends the test and names the fence. Should it ever return, the second statement ends the session.
pub(super) fn fence(number: usize) -> String {
    format!("cl_abap_unit_assert=>fail( msg = '{FENCE}{number}' ). ASSERT 1 = 0. ")
}

pub fn fence_number(text: &str) -> Option<usize> {
    text.split_once(FENCE)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

pub fn is_mark(text: &str) -> bool {
    text.contains("dump-watcher mark")
}

pub(super) const FORGET_DOUBLES: &str = "CLEAR lcl_dump_watcher=>doubled. ";

/// Says what has a double from now on.
pub(super) fn doubled(names: &[String]) -> String {
    format!(" {STATE_CLASS}=>doubled = {STATE_CLASS}=>doubled && `,{},`. ", names.join(",` &&\n`,"))
}

pub(super) fn has_no_double(name: &str) -> String {
    format!("{STATE_CLASS}=>doubled NS `,{name},`")
}
