<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_MSAG" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <T100A><ARBGB>ZCASES</ARBGB></T100A>
   <T100>
    <T100><SPRSL>E</SPRSL><ARBGB>ZCASES</ARBGB><MSGNR>001</MSGNR><TEXT>Order &amp;1 is closed</TEXT></T100>
   </T100>
  </asx:values>
 </asx:abap>
</abapGit>
