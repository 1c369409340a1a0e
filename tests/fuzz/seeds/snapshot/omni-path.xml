<?xml version="1.0" encoding="utf-8" ?>
<Snapshot unixtime="1750000000" stats="1" routes="1" qosdata="1" bfrctrl="1"><Nodes>
<Node><NodeDesc>a &amp; b</NodeDesc><NodeGUID>1</NodeGUID><NodeType_Int>1</NodeType_Int><NumPorts>2</NumPorts>
<PortInfo><PortNum>1</PortNum><GUID>1</GUID><EndPortLID>1</EndPortLID><LMC>1</LMC><PortStates>0x54</PortStates>
<CapabilityMask3>0x1001</CapabilityMask3><VLArbLowCap>2</VLArbLowCap><LinkWidthActive_Int>8</LinkWidthActive_Int>
<LinkSpeedActive_Int>2</LinkSpeedActive_Int><IPAddrIPV4>0a000001</IPAddrIPV4><MTUs><MTUActive VL="00">8192</MTUActive></MTUs>
<SLtoSCMap><SC SL="0">1</SC></SLtoSCMap><SCtoVLtMap><VLt SC="1">2</VLt></SCtoVLtMap>
<BufferControlTable><VLLimit VL="2"><TxSharedLimit>9</TxSharedLimit></VLLimit></BufferControlTable>
<VLArbitrationLow><Weight VL="1">7</Weight></VLArbitrationLow><PKeyTable><PKey>0x8001</PKey></PKeyTable>
<PortStatus><XmitData>5</XmitData><LinkQualityIndicator>5</LinkQualityIndicator></PortStatus>
<CableInfo><Value Seg="0x0">0x1100230000000000</Value></CableInfo><PortType_Int>4</PortType_Int>
<HFICongestionControlTableIndexLimit>7</HFICongestionControlTableIndexLimit>
<HFICongestionControlTable><Value Seg="0x1">3</Value></HFICongestionControlTable>
<LinkDownReasonLog idx="1"><LinkDownReason_Int>39</LinkDownReason_Int><Timestamp>9</Timestamp></LinkDownReasonLog></PortInfo>
<Iou><Ioc><IocSlot>1</IocSlot><IDString>d</IDString><Services><Service><Name>s</Name><Id>2</Id></Service></Services></Ioc></Iou></Node>
<Node><NodeGUID>2</NodeGUID><NodeType_Int>2</NodeType_Int><NumPorts>3</NumPorts>
<PortInfo><PortNum>0</PortNum><GUID>2</GUID><EndPortLID>4</EndPortLID><PortState_Int>4</PortState_Int></PortInfo>
<PortInfo><PortNum>1</PortNum><SCtoSCMap><OutputPort ports="1,2-3"><SC SC="0">1</SC></OutputPort></SCtoSCMap>
<SCtoVLntMap><VLnt SC="1">3</VLnt></SCtoVLntMap></PortInfo><SwitchInfo><MulticastFDBTop>49153</MulticastFDBTop></SwitchInfo>
<SwitchData><LinearFDBSize>5</LinearFDBSize><MulticastFDBSize>49154</MulticastFDBSize><PortGroupFDBSize>5</PortGroupFDBSize>
<PortGroupSize>1</PortGroupSize><LinearFDB><Value LID="0x1">1</Value></LinearFDB>
<MulticastFDB><Value pos="0" LID="0xf0000001">6</Value></MulticastFDB>
<PortGroupElements><Value PortGroupNumber="0">6</Value></PortGroupElements><PortGroupFDB><Value LID="1">0</Value></PortGroupFDB>
</SwitchData></Node></Nodes><SMs><SM><LID>1</LID><State_Int>3</State_Int></SM></SMs>
<Links><Link><From><NodeGUID>1</NodeGUID><PortNum>1</PortNum></From><To><NodeGUID>2</NodeGUID><PortNum>1</PortNum></To></Link></Links>
<McMembers><MulticastGroup><MGID>1:2</MGID><MLID>0xc001</MLID><PortGID><GID>1:1</GID></PortGID></MulticastGroup></McMembers>
<VirtualFabrics><VF><PKey>1</PKey><Name>v</Name><MulticastSL>2</MulticastSL><OptionFlags>2</OptionFlags></VF></VirtualFabrics>
</Snapshot>
