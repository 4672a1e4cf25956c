# The demo's vlogs. The text is model-written; the workflow draws the pictures and times the words.
demo_morning:
  captions: en.vtt
  text:
    - Good morning, and welcome back to another day in my little flat.
    - First I drink a big glass of water, because I always wake up so thirsty.
    - After that I hang a clean towel by the sink, since the old one is wet.
    - The sun is already coming through the window over the table.
    - Last night I cleaned the whole kitchen because my parents are coming for lunch.
    - They should be here at about noon if the trains are on time.
    - I have been tense all week, so I walk around the park to calm down.
    - It is very quiet out here at this hour of the morning.
demo_dinner:
  captions: en.json3 # as YouTube's automatic captions: times for each word, and no punctuation
  text:
    - hey everyone it is nearly seven and I have only just come home from the office on a very late bus
    - I am cooking a big pot of vegetable soup tonight because I skipped lunch and I am really hungry by now
    - it takes two carrots one onion a tin of tomatoes and whatever else is left at the back of the fridge
    - while that simmers I read a few chapters of my novel since it is the best way for me to unwind
    - the story is about a lighthouse keeper and it has just reached the part with the big winter storm
demo_desk:
  captions: srt
  text:
    - This is the corner of the room where I spend most of my day.
    - Every evening I write a list of my tasks, that way tomorrow is already planned.
    - The notebook lives in the top drawer with all of my pens.
    - My old lamp broke on Monday, so I bought this one to replace it.
    - It gives a much warmer light than the other one ever did.
demo_talking_head:
  moving: false # its clip is dropped as static
  text:
    - Today I am just sitting here on the sofa for a little chat with you.
    - I go to bed at nine and sleep a lot, because I have to get up early.
    - That is really all there is to say about my evenings at the moment.
demo_german:
  captions: de.vtt # dropped as not English
  text:
    - Guten Morgen, heute zeige ich euch meine kleine Wohnung am Stadtrand.
    - Ich putze zuerst die Küche, weil meine Eltern zum Mittagessen kommen.
