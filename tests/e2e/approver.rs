//! What an approver can do beyond yes and no.
