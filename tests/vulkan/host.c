// Dispatches sums.comp, draws with quad.vert and quad.frag, and checks the results. The argument is Vulkan's minor version.
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d failed: %s\n", __LINE__, #condition), exit(1)))
#define VK(call) CHECK((call) == VK_SUCCESS)

enum { INVOCATIONS = 8, SCALE = 3, BIAS = 100, SIDE = 4 };

// Everything that the host reads or writes, in one buffer.
typedef struct {
    uint32_t count;
    struct { int32_t sum; uint32_t odd; } entries[INVOCATIONS];
    uint8_t texels[SIDE][SIDE][4], pixels[SIDE][SIDE][4];
} Shared;

static const VkFormat FORMAT = VK_FORMAT_R8G8B8A8_UNORM;
static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkRect2D AREA = {.extent = {SIDE, SIDE}};

static VkInstance instance;
static VkPhysicalDevice adapter;
static VkDevice device;
static VkCommandBuffer commands;
static int complaints;

static VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT kind,
                         const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    fprintf(stderr, "%s\n", data->pMessage);
    complaints++;
    return VK_FALSE;
}

static void open_device(int minor) {
    VK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0)},
        .enabledLayerCount = 1, .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1, .ppEnabledExtensionNames = (const char *[]){"VK_EXT_debug_utils"}}, NULL, &instance));
    PFN_vkCreateDebugUtilsMessengerEXT listen = (void *)vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT");
    VK(listen(instance, &(VkDebugUtilsMessengerCreateInfoEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = complain}, NULL, &(VkDebugUtilsMessengerEXT){0}));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &adapter) >= 0 && adapter);
    VK(vkCreateDevice(adapter, &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
            .pQueuePriorities = &(float){1}}}, NULL, &device));
    VkCommandPool pool;
    VK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &pool));
    VK(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool, .commandBufferCount = 1}, &commands));
    VK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(adapter, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & wanted) != wanted)
        CHECK(++type < offered.memoryTypeCount);
    VkDeviceMemory memory;
    VK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size, .memoryTypeIndex = type}, NULL, &memory));
    return memory;
}

static Shared *make_buffer(VkBuffer *buffer) {
    VK(vkCreateBuffer(device, &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = sizeof(Shared),
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT},
        NULL, buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, *buffer, &needs);
    VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(device, *buffer, memory, 0));
    void *shared;
    VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &shared));
    return shared;
}

// Makes all earlier commands visible to all later ones and to the host, and gives `image` a layout.
static void wait_for_all(VkImage image, VkImageLayout from, VkImageLayout to) {
    VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
        0, 1, &(VkMemoryBarrier){VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, any, any}, 0, NULL, 1,
        &(VkImageMemoryBarrier){VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, any, any, from, to, .image = image,
            .subresourceRange = WHOLE_IMAGE});
}

static VkImage make_image(VkImageUsageFlags usage, VkImageLayout layout, VkImageView *view) {
    VkImage image;
    VK(vkCreateImage(device, &(VkImageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
        .format = FORMAT, .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1, .usage = usage}, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    VK(vkBindImageMemory(device, image, allocate(needs, 0), 0));
    VK(vkCreateImageView(device, &(VkImageViewCreateInfo){VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT, .subresourceRange = WHOLE_IMAGE}, NULL, view));
    wait_for_all(image, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    return image;
}

static VkBufferImageCopy region_at(size_t offset) {
    return (VkBufferImageCopy){offset, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {SIDE, SIDE, 1}};
}

static VkPipelineShaderStageCreateInfo load_stage(const char *path, VkShaderStageFlagBits stage) {
    static uint32_t words[1 << 14];
    FILE *file = fopen(path, "rb");
    CHECK(file);
    VkShaderModule module;
    VK(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = fread(words, 1, sizeof words, file), .pCode = words}, NULL, &module));
    fclose(file);
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
        .module = module, .pName = "main"};
}

// Binds the buffer and the texture for both pipelines, and returns their layout.
static VkPipelineLayout bind(VkBuffer buffer, VkImageView texture) {
    VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, combined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    VkDescriptorSetLayout set_layout;
    VK(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 2, .pBindings = (VkDescriptorSetLayoutBinding[]){
            {0, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT}, {1, combined, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}}, NULL, &set_layout));
    VkPipelineLayout layout;
    VK(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1, .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 4}}, NULL, &layout));
    VkDescriptorPool pool;
    VK(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
        .poolSizeCount = 2, .pPoolSizes = (VkDescriptorPoolSize[]){{storage, 1}, {combined, 1}}}, NULL, &pool));
    VkDescriptorSet set;
    VK(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
        pool, 1, &set_layout}, &set));
    VkSampler sampler;
    VK(vkCreateSampler(device, &(VkSamplerCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, NULL, &sampler));
    vkUpdateDescriptorSets(device, 2, (VkWriteDescriptorSet[]){
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, 0, 0, 1, storage,
            .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, 1, 0, 1, combined,
            .pImageInfo = &(VkDescriptorImageInfo){sampler, texture, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}}}, 0, NULL);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
    return layout;
}

static void dispatch(VkPipelineLayout layout) {
    VkPipelineShaderStageCreateInfo stage = load_stage("sums.comp.spv", VK_SHADER_STAGE_COMPUTE_BIT);
    stage.pSpecializationInfo =
        &(VkSpecializationInfo){2, (VkSpecializationMapEntry[]){{0, 0, 4}, {1, 4, 4}}, 8, (int32_t[]){INVOCATIONS, SCALE}};
    VkPipeline pipeline;
    VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &(VkComputePipelineCreateInfo){
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage, .layout = layout}, NULL, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, &(int32_t){BIAS});
    vkCmdDispatch(commands, 1, 1, 1);
}

static void draw(VkPipelineLayout layout, VkImageView target) {
    VkImageLayout attached = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    VkRenderPass pass;
    VK(vkCreateRenderPass(device, &(VkRenderPassCreateInfo){VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkAttachmentDescription){.format = FORMAT, .samples = 1, .initialLayout = attached, .finalLayout = attached},
        .subpassCount = 1, .pSubpasses = &(VkSubpassDescription){.colorAttachmentCount = 1,
            .pColorAttachments = &(VkAttachmentReference){0, attached}}}, NULL, &pass));
    VkFramebuffer framebuffer;
    VK(vkCreateFramebuffer(device, &(VkFramebufferCreateInfo){VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, NULL, 0, pass, 1, &target,
        SIDE, SIDE, 1}, NULL, &framebuffer));
    VkPipeline pipeline;
    VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &(VkGraphicsPipelineCreateInfo){
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .layout = layout, .renderPass = pass, .stageCount = 2,
        .pStages = (VkPipelineShaderStageCreateInfo[]){
            load_stage("quad.vert.spv", VK_SHADER_STAGE_VERTEX_BIT), load_stage("quad.frag.spv", VK_SHADER_STAGE_FRAGMENT_BIT)},
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0,
            1, &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, 1, &AREA},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = 1},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}}}, NULL, &pipeline));
    vkCmdBeginRenderPass(commands, &(VkRenderPassBeginInfo){VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, framebuffer, AREA},
        VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    open_device(atoi(arguments[1]));
    VkBuffer buffer;
    Shared *shared = make_buffer(&buffer);
    *shared = (Shared){0};
    for (size_t at = 0; at < sizeof shared->texels; at++) ((uint8_t *)shared->texels)[at] = 3 * at;

    VkImageView texture_view, target_view;
    VkImage texture = make_image(VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &texture_view);
    VkImage target = make_image(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
        VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, &target_view);
    VkBufferImageCopy upload = region_at(offsetof(Shared, texels)), download = region_at(offsetof(Shared, pixels));
    vkCmdCopyBufferToImage(commands, buffer, texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &upload);
    wait_for_all(texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    VkPipelineLayout layout = bind(buffer, texture_view);
    dispatch(layout);
    draw(layout, target_view);
    wait_for_all(target, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, target, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1, &download);
    wait_for_all(target, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);

    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    VK(vkEndCommandBuffer(commands));
    VK(vkQueueSubmit(queue, 1, &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands},
        VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(queue));

    CHECK(shared->count == INVOCATIONS);
    for (int i = 0; i < INVOCATIONS; i++)
        CHECK(shared->entries[i].sum == BIAS + SCALE * i * (i + 1) / 2 && shared->entries[i].odd == i % 2);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int channel = 0; channel < 4; channel++)
                CHECK(shared->pixels[y][x][channel] == shared->texels[y][SIDE - 1 - x][channel == 3 ? 3 : 2 - channel]);
    CHECK(complaints == 0);
    printf("Vulkan 1.%s: the values are right and the validation layer is silent\n", arguments[1]);
}
