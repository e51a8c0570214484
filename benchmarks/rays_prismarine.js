// Times prismarine-world on a height field. Reads the scene from a file, then answers each line
// on standard input with the CPU seconds that one pass over the rays took, and its hits.
const fs = require('fs')
const readline = require('readline')
const { Vec3 } = require('vec3')
const registry = require('prismarine-registry')('1.21.4')
const Chunk = require('prismarine-chunk')(registry)
const World = require('prismarine-world')(registry)

const { heights, starts, directions, length } = JSON.parse(fs.readFileSync(process.argv[2]))
const world = new World(null).sync
const stone = registry.blocksByName.stone.defaultState
heights.forEach((row, x) => row.forEach((height, z) => {
  if (x % 16 === 0 && z % 16 === 0) world.setColumn(x / 16, z / 16, new Chunk(), false)
  const chunk = world.getColumn(x >> 4, z >> 4)
  for (let y = 0; y < height; y++) chunk.setBlockStateId(new Vec3(x & 15, y, z & 15), stone)
}))
const rays = starts.map((start, index) => [new Vec3(...start), new Vec3(...directions[index])])

readline.createInterface({ input: process.stdin }).on('line', () => {
  const before = process.cpuUsage()
  let hits = 0
  for (const [start, direction] of rays) if (world.raycast(start, direction, length)) hits++
  const { user, system } = process.cpuUsage(before)
  console.log((user + system) / 1e6, hits)
})
