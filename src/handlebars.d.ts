// The package's main entry hooks into require.extensions, which a bundle lacks.
declare module 'handlebars/dist/cjs/handlebars.js' {
  import Handlebars from 'handlebars';
  export default Handlebars;
}
