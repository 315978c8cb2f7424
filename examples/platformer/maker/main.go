// Command maker makes the platformer's pictures, sounds and levels. Run it with go generate in the folder above.
// What it writes are ordinary files: open a level in Tiled, and change it.
package main

import (
	"fmt"
	"log"
	"os"
)

func main() {
	write("art/tiles.png", encode(tileSheet()))
	write("art/sprites.png", encode(spriteSheet()))
	write("art/lift.png", encode(liftPicture()))
	write("art/clouds.png", encode(clouds()))
	write("art/far.png", encode(hills(0x8cc7d9, 110, 3)))
	write("art/near.png", encode(hills(0x66b3a3, 150, 5)))
	write("sounds/jump.wav", wav(jumpSound()))
	write("sounds/coin.wav", wav(coinSound()))
	write("sounds/music.wav", wav(music()))
	for i := range 60 {
		write(fmt.Sprintf("levels/%02d.tmx", i+1), newLevel(uint64(i)).tmx())
	}
	for i := range 30 {
		write(fmt.Sprintf("unseen/%02d.tmx", i+1), newLevel(uint64(1000+i)).tmx())
	}
}

func write(name string, data []byte) {
	if err := os.WriteFile(name, data, 0o644); err != nil {
		log.Fatal(err)
	}
}
