//! A client for SAP's ABAP Development Tools protocol.
