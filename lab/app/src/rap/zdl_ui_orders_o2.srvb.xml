<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_SRVB" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <SRVB>
    <METADATA>
     <NAME>ZDL_UI_ORDERS_O2</NAME>
     <TYPE>SRVB/SVB</TYPE>
     <DESCRIPTION>Orders, OData V2 for Fiori</DESCRIPTION>
     <LANGUAGE>EN</LANGUAGE>
     <MASTER_LANGUAGE>EN</MASTER_LANGUAGE>
    </METADATA>
    <CONTENT>
     <BIND_TYPE_IMPL>
      <NAME>ZDL_UI_ORDERS_O2</NAME>
     </BIND_TYPE_IMPL>
     <BIND_TYPE>ODATA</BIND_TYPE>
     <BIND_TYPE_VERSION>V2</BIND_TYPE_VERSION>
     <SERVICES>
      <item>
       <SERVICE_NAME>ZDL_UI_ORDERS_O2</SERVICE_NAME>
       <SERVICE_CONTENT>
        <item>
         <SERVICE_VERSION>0001</SERVICE_VERSION>
         <RELEASE_STATE>NOT_RELEASED</RELEASE_STATE>
         <SRVD_REF>
          <URI>/sap/bc/adt/ddic/srvd/sources/zdl_ui_orders</URI>
          <TYPE>SRVD/SRV</TYPE>
          <NAME>ZDL_UI_ORDERS</NAME>
         </SRVD_REF>
        </item>
       </SERVICE_CONTENT>
      </item>
     </SERVICES>
    </CONTENT>
    <CONTRACT>C1</CONTRACT>
    <BINDING_CREATED>true</BINDING_CREATED>
   </SRVB>
  </asx:values>
 </asx:abap>
</abapGit>
