package dev.wavesmith.emulator.texture;

import java.util.List;

/** How the faces of a cube adjoin. */
final class CubeFaces {
  private static final int FACES = 6;

  /** A coordinate names a face plus this times its cube. */
  private static final int CUBE_STEP = 8;

  /** For each face, the directions in which it faces, and in which its x and its y grow. */
  private static final int[][][] FRAMES = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
    {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}
  };

  private CubeFaces() {}

  /** Among the layers of an image, of which each cube has six. */
  static int layerOf(int coordinate, int layers) {
    int cube = Math.min(coordinate / CUBE_STEP, Math.max(0, layers / FACES - 1));
    return cube * FACES + Math.min(coordinate % CUBE_STEP, FACES - 1);
  }

  /**
   * The x, y and layer of a texel that may lie one beyond its face. Beyond a corner there is none,
   * and these are the three that meet there.
   */
  static List<int[]> texelsAt(int layer, int x, int y, int size) {
    int nearX = Math.max(0, Math.min(x, size - 1));
    int nearY = Math.max(0, Math.min(y, size - 1));
    return x == nearX || y == nearY
        ? List.of(folded(layer, x, y, size))
        : List.of(
            folded(layer, nearX, nearY, size),
            folded(layer, x, nearY, size),
            folded(layer, nearX, y, size));
  }

  /**
   * In half texels from the cube's centre, a texel beyond an edge is the farthest out on its axis.
   */
  private static int[] folded(int layer, int x, int y, int size) {
    int[][] own = FRAMES[layer % FACES];
    int[] point = new int[3];
    for (int axis = 0; axis < point.length; axis++) {
      point[axis] =
          size * own[0][axis]
              + (2 * x + 1 - size) * own[1][axis]
              + (2 * y + 1 - size) * own[2][axis];
    }
    int face = 0;
    for (int other = 1; other < FACES; other++) {
      face = dot(point, FRAMES[other][0]) > dot(point, FRAMES[face][0]) ? other : face;
    }
    return new int[] {
      Math.min((dot(point, FRAMES[face][1]) + size) / 2, size - 1),
      Math.min((dot(point, FRAMES[face][2]) + size) / 2, size - 1),
      layer - layer % FACES + face
    };
  }

  private static int dot(int[] a, int[] b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }
}
