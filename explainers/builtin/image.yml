description: What is this a picture of?
fields:
  - {name: image, kind: image}
model: microsoft/resnet-50
