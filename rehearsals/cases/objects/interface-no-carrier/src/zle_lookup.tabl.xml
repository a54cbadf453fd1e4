<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_TABL" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <DD02V><TABNAME>ZLE_LOOKUP</TABNAME><TABCLASS>TRANSP</TABCLASS></DD02V>
   <DD03P_TABLE>
    <DD03P><FIELDNAME>CLIENT</FIELDNAME><KEYFLAG>X</KEYFLAG><DATATYPE>CLNT</DATATYPE><LENG>000003</LENG></DD03P>
    <DD03P><FIELDNAME>COUNTRY</FIELDNAME><KEYFLAG>X</KEYFLAG><DATATYPE>CHAR</DATATYPE><LENG>000003</LENG></DD03P>
   </DD03P_TABLE>
  </asx:values>
 </asx:abap>
</abapGit>
