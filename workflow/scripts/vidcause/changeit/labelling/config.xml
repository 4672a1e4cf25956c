<View>
  <Header value="$category" size="2"/>
  <Text name="guide" value="$guide"/>
  <Header size="5" value="Choose a label, then drag over its seconds on the timeline. A state looks as the object does right before or right after the action. Leave the seconds in which the object is not clearly visible. Skip a video that does not show the change."/>
  <TimelineLabels name="labels" toName="video">
    <Label value="initial state" background="#0072b2"/>
    <Label value="action" background="#e69f00"/>
    <Label value="end state" background="#009e73"/>
  </TimelineLabels>
  <Video name="video" value="$video" frameRate="1" height="400" timelineHeight="160"/>
</View>
