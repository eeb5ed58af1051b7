import QtQuick 2.0

Item {
  width: 128; height: 96

  Rectangle { x: 0; y: 0; width: 32; height: 32; color: "#00ff00" }
  Rectangle { x: 32; y: 0; width: 32; height: 32; color: "#800000ff" }
}
