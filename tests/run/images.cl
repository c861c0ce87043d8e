kernel void copy_layers(read_only image2d_array_t layers, read_only image1d_array_t rows, read_only image1d_buffer_t texels,
                        sampler_t state, write_only image2d_array_t result, write_only image1d_buffer_t sizes) {
  float4 sum = read_imagef(layers, state, (float4)(1.0f, 0.5f, 0.9f, 0)) + read_imagef(layers, (int4)(1, 0, 0, 0))
             + read_imagef(rows, state, (float2)(-3.0f, 7.0f)) + read_imagef(texels, 2);
  write_imagef(result, (int4)(0, 0, 1, 0), sum);
  write_imageui(sizes, 0, (uint4)(get_image_array_size(layers), get_image_array_size(rows), get_image_width(texels),
                                  get_image_dim(layers).x));
}
