package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** The texels of a PNG file, as 8-bit red, green, blue and alpha. */
final class Picture {
  static final int TEXEL_BYTES = 4;
  private static final int MAX_TEXELS = 1 << 24;

  private final BufferedImage image;

  Picture(byte[] png) {
    ImageReader reader = ImageIO.getImageReadersByFormatName("png").next();
    try {
      reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(png)));
      if ((long) reader.getWidth(0) * reader.getHeight(0) > MAX_TEXELS) {
        throw new UnsupportedFeatureException("a picture of more than " + MAX_TEXELS + " texels");
      }
      image = reader.read(0);
    } catch (IOException e) {
      throw new ScriptFailure("the file is not a PNG picture");
    } finally {
      reader.dispose();
    }
  }

  int width() {
    return image.getWidth();
  }

  int height() {
    return image.getHeight();
  }

  byte[] rgba() {
    ByteBuffer texels = ByteBuffer.allocate(TEXEL_BYTES * width() * height());
    for (int y = 0; y < height(); y++) {
      for (int x = 0; x < width(); x++) {
        texels.putInt(rgba(x, y));
      }
    }
    return texels.array();
  }

  private int rgba(int x, int y) {
    if (image.getColorModel() instanceof IndexColorModel) {
      return Integer.rotateLeft(image.getRGB(x, y), Byte.SIZE);
    }
    // The stored samples are wanted, and getRGB would apply a gamma curve to grey ones.
    int colours = image.getColorModel().getNumColorComponents();
    int texel = 0;
    for (int channel = 0; channel < 3; channel++) {
      texel = (texel | highByte(x, y, channel % colours)) << Byte.SIZE;
    }
    return texel | (image.getColorModel().hasAlpha() ? highByte(x, y, colours) : 0xff);
  }

  private int highByte(int x, int y, int band) {
    int bits = image.getSampleModel().getSampleSize(band);
    return image.getRaster().getSample(x, y, band) >> (bits - Byte.SIZE);
  }
}
