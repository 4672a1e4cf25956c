<View>
  <Header value="Why does the person $action?" size="2"/>
  <Video name="clip" value="$clip" height="400"/>
  <Text name="transcript" value="$transcript"/>

  <Header value="1. Which reasons are shown or mentioned in the clip? Choose all that apply."/>
  <Choices name="reasons" toName="clip" choice="multiple" value="$options" required="true"/>

  <Header value="2. How are those reasons given?"/>
  <Choices name="modality" toName="clip" choice="single-radio" showInline="true">
    <Choice value="mentioned verbally"/>
    <Choice value="shown visually"/>
    <Choice value="both"/>
  </Choices>

  <Header value="3. Are there other reasons? Write each in a few words, and press Enter."/>
  <TextArea name="other_reasons" toName="clip" editable="true"/>

  <Header value="4. How confident are you in your answers?"/>
  <Choices name="confidence" toName="clip" choice="single-radio" showInline="true" required="true">
    <Choice value="high"/>
    <Choice value="low"/>
  </Choices>
</View>
